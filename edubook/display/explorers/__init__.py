"""Things to try on the site. Python writes out every state, and `explorer.js` picks among them.

An explorer is a form and some items. Each item says `when` it applies, and the script gives the
class `off` to those that don't fit the form. Without the script, only plain tables are shown.
"""
