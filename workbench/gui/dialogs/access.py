"""Where the user gives an access token, once a download has turned out to need one."""

from PySide6.QtWidgets import QLineEdit, QWidget

from workbench.formats import sign_in
from workbench.gui.widgets.basics import field, label, row


class AccessToken(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.text = field("From your account's settings. It is not saved", False)
        self.text.setEchoMode(QLineEdit.EchoMode.Password)
        self.setLayout(row(label("Access token"), self.text, grow=self.text))
        self.hide()

    def use(self) -> None:
        if token := self.text.text().strip():
            sign_in(token)
