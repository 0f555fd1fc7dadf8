"""Using the forms as their script does, and the commands as a person at a terminal does."""

import json

from click.testing import CliRunner

from missmark.cli import main


class Tab:
    """Stands for the script: it knows its page, and keeps the page's HTML."""

    def __init__(self, form):
        self.form, self.page = form, None
        self.send()

    def send(self, **request):
        self.reply = json.loads(json.dumps(self.form.respond({"page": self.page, **request})))
        if self.reply["page"] != self.page:
            self.page, self.html = self.reply["page"], self.reply["html"]
        return self.reply

    def type(self, age=0, **typed):
        drafts = [{"page": self.page, "field": k, "value": v, "age": age} for k, v in typed.items()]
        return self.send(drafts=drafts)

    def press(self, action, value="", **fields):
        blank = {"style": "costs", "code": "", "minutes": ""}
        return self.send(action=action, value=value, fields=blank | fields)

    def hand_in(self):
        self.press("confirm")
        return self.press("hand_in")


def run(*arguments, typing=()):
    result = CliRunner().invoke(main, arguments, input="".join(f"{line}\n" for line in typing))
    assert result.exit_code == 0, result.output
    return " ".join(result.output.split())
