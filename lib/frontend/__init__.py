"""One front end for the site and JupyterLab. Python writes the markup, and view.js paints it.

Start with app.py. Everything here needs only NumPy, since on the site it runs in the browser.
Matplotlib's figures, in lib/show, share colours.py, neighbours.py and layouts.py.
"""
