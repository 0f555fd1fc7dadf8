"""An instructor's decisions about single students."""
