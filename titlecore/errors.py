"""The errors that Titlesmith raises on purpose. Each message is one line that names the cause."""


class TitlesmithError(Exception):
    """The base of every error that a user can mend."""


class InputError(TitlesmithError):
    """A document or corpus cannot be read, or cannot be titled."""


class ConfigError(TitlesmithError):
    """An option or a setting is unknown or out of range."""


class ModelError(TitlesmithError):
    """A model folder is missing, damaged or from a newer format."""


class TrainingError(TitlesmithError):
    """A training run cannot start or go on."""
