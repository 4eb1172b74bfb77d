"""Signing in through OpenID Connect providers."""
