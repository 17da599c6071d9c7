"""SemEval 2014, 2015 and 2016 XML, at sentence and review level."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from defusedxml import DefusedXmlException, ElementTree

from absa_demo.data.files.source import Source
from absa_demo.schema import InputError, Level


@dataclass
class Record:
    """A text with its labels as the file spells them, before any is merged or dropped."""

    id: str
    text: str
    labels: list[tuple[str, str]] = field(default_factory=list)  # (aspect, polarity)
    level: Level = "sentence"
    out_of_scope: bool = False
    has_terms: bool = False


def read_semeval(source: Source) -> list[Record]:
    root = _parse(source)
    reviews = list(root.iter("review"))
    if any(review.find("opinions") is not None for review in reviews):
        records = [_review(review, number) for number, review in enumerate(reviews, 1)]
    else:
        records = [_sentence(node, number) for number, node in enumerate(root.iter("sentence"), 1)]
    if not records:
        raise InputError(f"{source.name} has no <sentence> elements, so it is not SemEval XML.")
    return records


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


def _labels(node: Element, path: str) -> list[tuple[str, str]]:
    return [(n.get("category", ""), n.get("polarity", "")) for n in node.iterfind(path)]


def _text(sentence: Element) -> str:
    node = sentence.find("text")
    return "" if node is None else "".join(node.itertext())


def _sentence(node: Element, number: int) -> Record:
    return Record(
        id=node.get("id", str(number)),
        text=_text(node),
        labels=_labels(node, "aspectcategories/aspectcategory") + _labels(node, "opinions/opinion"),
        out_of_scope=node.get("outofscope", "").lower() == "true",
        has_terms=node.find("aspectterms/aspectterm") is not None,
    )


def _review(node: Element, number: int) -> Record:
    return Record(
        id=node.get("rid", str(number)),
        text=" ".join(_text(sentence) for sentence in node.iterfind("sentences/sentence")),
        labels=_labels(node, "opinions/opinion"),
        level="review",
    )
