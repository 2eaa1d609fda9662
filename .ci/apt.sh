#!/usr/bin/env bash
# Sourced by the steps that need a program from Debian.

# apt_install COMMAND [PACKAGE]   installs PACKAGE, by default of the same name, unless COMMAND is there.
apt_install() {
    if ! command -v "$1" >/dev/null; then
        apt-get update -qq
        apt-get install -y -qq "${2:-$1}"
    fi
}
