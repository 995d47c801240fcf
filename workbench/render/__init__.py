"""Figures drawn with QtGui. They need no window, so reports can use them too."""
