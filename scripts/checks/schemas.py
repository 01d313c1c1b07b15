"""Checks shipped files, and what build/roofcast writes, against schemas/."""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import jsonschema
import yaml

EXAMPLE = ["apps/linear_algebra/gemm.c", "--machine", "h100"]

# The definition in results.schema.json that each command line's results follow.
COMMANDS = [
    ("devices", ["devices"]),
    ("show", ["show", "h100"]),
    ("predict", ["predict", *EXAMPLE, "-s", "n=100,4000"]),
    ("advise", ["advise", *EXAMPLE, "-s", "n=100,4000"]),
    ("compare", ["compare", *EXAMPLE, "--measured", "validation/data/h100/times.csv"]),
    ("validate", ["validate", *EXAMPLE, "--measured", "validation/data/h100/times.csv"]),
    ("scale", ["scale", "--from", "tests/fixtures/sweep_v1.jsonl"]),
]


class Loader(yaml.SafeLoader):
    """Reads 1e6 as a number, as YAML 1.2 and roofcast do."""


Loader.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"^[-+]?[0-9.]+[eE][-+]?[0-9]+$"), list("-+.0123456789")
)


def load_schema(name: str) -> dict[str, Any]:
    schema: dict[str, Any] = json.loads(Path(f"schemas/{name}.schema.json").read_text("utf-8"))
    jsonschema.validators.validator_for(schema).check_schema(schema)
    return schema


def roofcast(*arguments: str) -> bytes:
    return subprocess.run(["build/roofcast", *arguments], check=True, stdout=subprocess.PIPE).stdout


def documents() -> Iterator[tuple[str, Any, dict[str, Any]]]:
    """Yields a label, a document and the schema that it must follow."""
    profile, descriptor, results = map(load_schema, ["profile", "descriptor", "results"])
    for path in sorted(Path("configs/machines").glob("*.yaml")):
        yield str(path), yaml.load(path.read_bytes(), Loader), profile
    for path in sorted(Path("apps").rglob("*.yaml")):
        yield str(path), yaml.load(path.read_bytes(), Loader), descriptor
    for path in sorted(Path("apps").glob("*/*.c")):
        if re.search(rf"\b{path.stem}\(", path.read_text("utf-8")):
            yield f"describe {path}", yaml.load(roofcast("describe", str(path)), Loader), descriptor
    for definition, arguments in COMMANDS:
        rows = {"minItems": 1, "items": {"$ref": f"#/$defs/{definition}"}}
        schema = {**results, "allOf": [{"properties": {"results": rows}}]}
        yield " ".join(arguments), json.loads(roofcast(*arguments, "--format", "json")), schema


def main() -> int:
    checked = faults = 0
    for label, document, schema in documents():
        checked += 1
        for error in jsonschema.validators.validator_for(schema)(schema).iter_errors(document):
            faults += 1
            print(f"{label}: {error.json_path}: {error.message[:300]}")
    print(f"{checked} documents checked, {faults} faults")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
