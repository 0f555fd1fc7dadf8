"""Runs an untrusted notebook and returns its outputs. It knows no keys.

`running.run` drives a kernel: a `sandbox.Sandbox`'s or, with no protection, an `ordinary` one.
"""
