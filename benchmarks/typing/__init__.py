"""Types into every toolkit, under several layouts and input methods, in about 16 minutes.

After scripts/setup --dev it needs python3-pyqt6 qt6-qpa-plugins fcitx5-frontend-gtk4
fcitx5-frontend-qt6 libreoffice-{writer,calc,gtk3} python3-uno xfce4-terminal. The packages for
`--methods fcitx4` conflict with Fcitx 5's.
"""
