"""The problems, one package a lesson. Its lesson.toml names its skills and mistakes."""
