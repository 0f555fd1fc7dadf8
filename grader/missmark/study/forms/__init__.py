"""The one form. Python marks and renders; `form.js` sends what is typed and shows the reply."""
