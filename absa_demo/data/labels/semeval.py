"""SemEval 2014, 2015 and 2016 XML, at sentence and review level."""

from dataclasses import dataclass, field

from absa_demo.data.files.source import Source
from absa_demo.data.files.xml_texts import read_xml_texts
from absa_demo.schema import Level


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
    return [
        Record(
            id=name,
            text=text,
            labels=[
                (label.get("category", ""), label.get("polarity", ""))
                for path in ("aspectcategories/aspectcategory", "opinions/opinion")
                for label in node.iterfind(path)
            ],
            level=level,
            out_of_scope=node.get("outofscope", "").lower() == "true",
            has_terms=node.find("aspectterms/aspectterm") is not None,
        )
        for name, text, level, node in read_xml_texts(source)
    ]
