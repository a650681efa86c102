"""A report as HTML, Markdown or LaTeX. Each format escapes all text itself."""
