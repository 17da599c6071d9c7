"""Read the texts of SemEval XML: its sentences or, where they hold the labels, its reviews."""

from typing import NamedTuple
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from absa_demo.data.files.source import Source
from absa_demo.schema import InputError, Level


class XmlText(NamedTuple):
    id: str
    text: str
    level: Level
    node: Element  # with the names of tags and attributes in lower case


def read_xml_texts(source: Source) -> list[XmlText]:
    root = _parse(source)
    by_review = any(review.find("opinions") is not None for review in root.iter("review"))
    level: Level = "review" if by_review else "sentence"
    texts = [
        XmlText(node.get("rid" if by_review else "id", str(number)), _text(node), level, node)
        for number, node in enumerate(root.iter(level), 1)
    ]
    if not texts:
        raise InputError(f"{source.name} has no <sentence> elements, so it is not SemEval XML.")
    return texts


def _parse(source: Source) -> Element:
    try:
        root = ElementTree.fromstring(source.document("<", "tags").lstrip())
    except DefusedXmlException as error:
        raise InputError(
            f"{source.name} declares XML entities, which are refused. Remove its <!DOCTYPE>."
        ) from error
    except ElementTree.ParseError as error:
        raise InputError(f"{source.name} is not well-formed XML: {error}.") from error
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2].lower()
        node.attrib = {name.lower(): value for name, value in node.attrib.items()}
    return root


def _text(node: Element) -> str:
    """Return the text of a sentence, or of all the sentences of a review."""
    parts = node.findall("sentences/sentence/text") or node.findall("text")[:1]
    return " ".join("".join(part.itertext()) for part in parts)
