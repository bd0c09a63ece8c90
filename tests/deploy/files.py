"""The files under deploy/, and the programs that read them."""

import json
import subprocess
from pathlib import Path

import yaml

from tests.tools import require_programs

ROOT = Path(__file__).resolve().parents[2]
DEPLOY = ROOT / "deploy"
SETTINGS = DEPLOY / "config" / "settings.toml"
PROMETHEUS = DEPLOY / "prometheus"


def run(program: str, *arguments: object, **options) -> str:
    """What the program prints. It must succeed."""
    require_programs(program)
    command = [program, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def read_yaml(path: Path):
    return yaml.safe_load(path.read_text())


def alerts() -> dict[str, dict]:
    groups = read_yaml(PROMETHEUS / "alerts.yml")["groups"]
    return {rule["alert"]: rule for group in groups for rule in group["rules"]}


def dashboard_queries() -> list[str]:
    dashboard = json.loads((DEPLOY / "grafana" / "dashboards" / "speedbonbon.json").read_text())
    return [target["expr"] for panel in dashboard["panels"] for target in panel.get("targets", ())]
