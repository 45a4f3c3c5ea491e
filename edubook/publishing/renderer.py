"""The site's renderer of cell outputs. MyST-NB's own drops a figure's alt text."""

from docutils.nodes import Element
from myst_nb.core.render import MimeData, NbElementRenderer


class AltTextRenderer(NbElementRenderer):
    def render_image(self, data: MimeData) -> list[Element]:
        (image,) = super().render_image(data)
        if alt := data.output_metadata.get(data.mime_type, {}).get("alt"):
            image["alt"] = alt
        return [image]
