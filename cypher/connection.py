"""Drivers for one Neo4j database, and their failures in plain words."""

import logging
from collections.abc import Generator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import neo4j
from neo4j import exceptions

from ..analytics.errors import InputError
from .errors import GraphUnavailable

# The driver logs each lost connection, which we report ourselves.
logging.getLogger("neo4j").addHandler(logging.NullHandler())


@dataclass(frozen=True)
class Address:
    """Where a graph lives, and how to log in."""

    uri: str
    user: str
    password: str | None = field(repr=False)
    database: str = "neo4j"

    def driver(self) -> neo4j.Driver:
        with self.explained():
            return neo4j.GraphDatabase.driver(self.uri, **self._options())

    def async_driver(self) -> neo4j.AsyncDriver:
        with self.explained():
            return neo4j.AsyncGraphDatabase.driver(self.uri, **self._options())

    def _options(self) -> dict[str, Any]:
        return {
            "auth": (self.user, self.password) if self.password else None,
            "connection_timeout": 5,
            "max_transaction_retry_time": 3,
            "notifications_min_severity": "OFF",
            "telemetry_disabled": True,
        }

    @contextmanager
    def explained(self) -> Generator[None]:
        """Turn the driver's errors about the server itself into ours."""
        try:
            yield
        except exceptions.ConfigurationError as error:
            raise InputError(
                f"Cannot use the Neo4j address {self.uri!r}. Write it as bolt://host:7687."
            ) from error
        except exceptions.AuthError as error:
            raise GraphUnavailable(
                f"Neo4j at {self.uri} refused the login of {self.user!r}. "
                "Set REGULOME_NEO4J_USER and REGULOME_NEO4J_PASSWORD."
            ) from error
        except (
            exceptions.ServiceUnavailable,
            exceptions.SessionExpired,
            exceptions.ConnectionAcquisitionTimeoutError,
            exceptions.DatabaseUnavailable,
        ) as error:
            raise GraphUnavailable(
                f"Neo4j at {self.uri} is not answering. Check that it is running, and try again."
            ) from error
        except exceptions.Neo4jError as error:
            # A statement error that gets this far is a fault in one of our own queries.
            if ".ClientError.Statement." in (error.code or ""):
                raise
            raise GraphUnavailable(f"Neo4j at {self.uri} failed: {error.message}") from error


class Graph:
    """An open, blocking connection."""

    def __init__(self, address: Address) -> None:
        self.address = address
        self._driver = address.driver()

    @contextmanager
    def session(self, **options: Any) -> Generator[neo4j.Session]:
        with (
            self.address.explained(),
            self._driver.session(database=self.address.database, **options) as session,
        ):
            yield session

    def close(self) -> None:
        self._driver.close()
