"""Settings of the installation, from REGULOME_* environment variables."""

from pathlib import Path
from typing import Any

import platformdirs
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from ..analytics.errors import InputError


class Settings(BaseSettings):
    """Each is described in docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix="REGULOME_", env_ignore_empty=True, frozen=True)

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr | None = None
    neo4j_database: str = "neo4j"

    heap_mb: int = Field(default=1536, ge=1024)
    page_cache_mb: int = Field(default=512, ge=32)
    cache_dir: Path = platformdirs.user_cache_path("regulome")
    maven_url: str | None = None

    query_seconds: float = Field(default=10, gt=0, le=86_400)
    query_rows: int = Field(default=10_000, gt=0)
    query_mb: int = Field(default=16, gt=0)
    query_slots: int = Field(default=2, gt=0)

    token: SecretStr | None = Field(default=None, min_length=16)
    allowed_hosts: str = ""


def read_settings(**overrides: Any) -> Settings:
    try:
        return Settings(**overrides)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"REGULOME_{str(first['loc'][0]).upper()}: {first['msg']}.") from None
