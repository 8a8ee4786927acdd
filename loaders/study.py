"""The study file: one TOML file that names the inputs and the options."""

import difflib
import glob
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from ..analytics.choices import EdgeKind, Method, TestedTargets, Values
from ..analytics.errors import InputError
from .tables import read_text

RESERVED_NAMES = re.compile(r"genes|inferred(:.*)?|binding|mirna", re.IGNORECASE)
# No "+", which writes a union, and no "/", which would split a route.
NETWORK_NAME = re.compile(r"\w[\w.-]{0,63}")


def check_network_name(name: str) -> str:
    if RESERVED_NAMES.fullmatch(name):
        raise InputError(f"The name {name!r} is kept for what Regulome makes. Choose another.")
    if not NETWORK_NAME.fullmatch(name):
        raise InputError(
            f"{name!r} cannot name a network. Use up to 64 letters, digits, _, . and -, "
            "and give the name before the files."
        )
    return name


def find_files(patterns: list[str], folder: Path = Path()) -> list[Path]:
    """Each pattern is a file, or a glob in which `**` spans folders."""
    found: list[Path] = []
    for pattern in patterns:
        path = folder / Path(pattern).expanduser()
        expanded = str(Path(pattern).expanduser())
        # Path.glob takes no absolute pattern.
        matches = sorted(glob.glob(expanded, root_dir=folder, recursive=True))  # noqa: PTH207
        files = [path] if path.is_file() else [f for m in matches if (f := folder / m).is_file()]
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name its files, as in '{path}/**/*.txt'.")
        if not files:
            raise InputError(f"There is no file {path}. Check the path.")
        found += files
    return list(dict.fromkeys(found))


def _files(value: Any, info: ValidationInfo) -> list[Path]:
    patterns = value if isinstance(value, list) else [value]
    if not patterns or not all(isinstance(pattern, str | Path) for pattern in patterns):
        raise InputError("Give a path in quotes.")
    return find_files([str(p) for p in patterns], (info.context or {}).get("folder", Path()))


def _file(value: Any, info: ValidationInfo) -> Path:
    first, *others = _files(value, info)
    if others:
        raise InputError(f"{len(others) + 1} files match. Give one.")
    return first


File = Annotated[Path, BeforeValidator(_file)]
Files = Annotated[list[Path], BeforeValidator(_files)]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _only_known_keys(cls, given: Any) -> Any:
        for key in given if isinstance(given, dict) else ():
            if key not in cls.model_fields:
                near = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = f"Did you mean {near[0]}?" if near else f"Use {', '.join(cls.model_fields)}."
                raise InputError(f"Unknown key {key!r}. {hint}")
        return given

    def files(self) -> list[Path]:
        values = [item for _, value in self for item in (value if type(value) is list else [value])]
        return [value for value in values if isinstance(value, Path)]

    def options(self) -> dict[str, Any]:
        """Every key but the files. An absent file is kept, to tell which role each file has."""
        paths = {key for key, value in self if isinstance(value, Path) or key == "file"}
        return self.model_dump(mode="json", exclude=paths)


class GenesSection(Section):
    annotation: File | None = None
    aliases: File | None = None
    mapping: File | None = None
    tfs: File | None = None


class ExpressionSection(Section):
    matrix: File
    values: Values | None = None
    samples: File | None = None
    batch: str | None = None
    condition: str | None = None
    tissue: str | None = None

    @property
    def roles(self) -> dict[str, str]:
        """The columns of the sample table that are named."""
        named = {"batch": self.batch, "condition": self.condition, "tissue": self.tissue}
        return {role: column for role, column in named.items() if column}

    @model_validator(mode="after")
    def _columns_have_a_table(self) -> "ExpressionSection":
        if self.roles and not self.samples:
            raise InputError(f"The {next(iter(self.roles))} is a column of a table. Give samples.")
        return self


class InferenceSection(Section):
    method: Method = Method.STABLE
    penalty: float | None = Field(default=None, gt=0)
    folds: int = Field(default=10, ge=0)
    cutoff: float = Field(default=0.075, ge=0)
    seed: int = Field(default=0, ge=0)
    conditions: list[str] | None = None
    control_sets: int | None = Field(default=None, ge=0, le=100)

    @model_validator(mode="after")
    def _options_fit_the_method(self) -> "InferenceSection":
        if self.method == Method.STABLE and (own := {"penalty", "cutoff"} & self.model_fields_set):
            raise InputError(f"Only the paper method has a {min(own)}. Set the method to paper.")
        return self

    def options(self) -> dict[str, Any]:
        """Those that shape the global network."""
        own = {"penalty", "folds", "cutoff"} if self.method == Method.PAPER else set()
        return self.model_dump(mode="json", include={"method", "seed"} | own)


class NetworkSection(Section):
    file: Files
    kind: EdgeKind = EdgeKind.REGULATES
    columns: dict[str, str | int] = Field(default_factory=dict)
    tested_targets: TestedTargets = TestedTargets.LISTED
    mapping: File | None = None


class Study(Section):
    name: str = Field(min_length=1)
    genes: GenesSection = GenesSection()
    expression: ExpressionSection | None = None
    inference: InferenceSection = InferenceSection()
    networks: dict[Annotated[str, AfterValidator(check_network_name)], NetworkSection] = {}

    @model_validator(mode="after")
    def _inference_has_its_inputs(self) -> "Study":
        if self.expression and not self.genes.tfs:
            raise InputError("Inference needs to know the TFs. Give tfs under [genes].")
        if "inference" in self.model_fields_set and not self.expression:
            raise InputError("[inference] needs a matrix under [expression].")
        if self.inference.conditions and not (self.expression and self.expression.condition):
            raise InputError("Conditions need samples and their condition under [expression].")
        return self


S = TypeVar("S", bound=Section)


def read_study(path: Path) -> Study:
    try:
        return validated(Study, tomllib.loads(read_text(path)), path)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}. Correct it.") from error


def validated(section: type[S], keys: dict[str, Any], source: Path | None = None) -> S:
    """Check a study file's keys, or the same options given to a command."""
    try:
        return section.model_validate(keys, context={"folder": source.parent if source else Path()})
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(str(part) for part in first["loc"] if part != "[key]")
        cause = (
            first["msg"].removeprefix("Value error, ").replace("Field required", "Give this key")
        )
        raise InputError(": ".join(filter(None, [str(source or ""), key, cause]))) from error
