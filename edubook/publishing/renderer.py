"""The site's renderer of cell outputs. MyST-NB's own drops a figure's alt text and explorer."""

from docutils.nodes import Element, raw
from myst_nb.core.render import MimeData, NbElementRenderer


class AltTextRenderer(NbElementRenderer):
    def render_image(self, data: MimeData) -> list[Element]:
        (image,) = super().render_image(data)
        details = data.output_metadata.get(data.mime_type, {})
        if alt := details.get("alt"):
            image["alt"] = alt
        explorer = details.get("explorer")
        return [image, raw(text=explorer, format="html")] if explorer else [image]
