"""Opening, versioning and locking a database."""
