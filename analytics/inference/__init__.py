"""Regulatory networks from expression."""
