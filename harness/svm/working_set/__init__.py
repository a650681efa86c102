"""A large dual as a sequence of small ones, each solved by a route's own model."""
