"""Answers about the graph, shared by the REST API, the command line and Python."""
