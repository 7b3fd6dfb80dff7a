"""The messages that a table and its server exchange, and the routes that carry them."""

SCHEMA = "/link/v1/openapi.json"
EXCHANGE = "/link/v1/exchange"
STREAM = "/link/v1/board"
UPDATES = "/link/v1/news"
PINS = "/link/v1/pin"
ROUND_HASHES = "/link/v1/seals"
