"""The RPC handlers, one module for each service of the API."""
