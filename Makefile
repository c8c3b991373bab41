PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test setup lint

demo: setup
	$(BIN)/tableside demo

test: setup
	$(BIN)/pytest

setup: .venv/installed

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

.PHONY: wiring rigs rig-tools rig-camera rig-arm64

wiring: setup
	$(BIN)/python -m hardware.wiring > hardware/wiring.svg

# These need root and Debian; see docs/building.md.
rigs: rig-installer-bookworm rig-installer-trixie rig-camera rig-arm64
	shellcheck -x pi/install/*.sh tests/rig/*.sh

rig-tools:
	apt-get update -qq
	DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends \
		mmdebstrap qemu-user-static shellcheck

rig-camera rig-arm64: rig-%: setup
	tests/rig/$*.sh

rig-installer-%:
	tests/rig/installer.sh $*

.PHONY: packages

# Needs the package index, to fill two new virtual environments.
packages: setup
	tests/rig/packages.sh
