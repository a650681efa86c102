"""Reports: terminal, HTML, Markdown and LaTeX."""
