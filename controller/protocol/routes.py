"""The routes of a jackpot server."""

SCHEMA = "/link/v1/openapi.json"
EXCHANGE = "/link/v1/exchange"
STREAM = "/link/v1/board"
UPDATES = "/link/v1/news"
ROUND_HASHES = "/link/v1/seals"
