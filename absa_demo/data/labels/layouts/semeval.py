"""SemEval 2014, 2015 and 2016 XML, at sentence and review level."""

from absa_demo.data.files.source import Source
from absa_demo.data.files.xml_texts import read_xml_texts
from absa_demo.data.labels.raw import RawText


def read_semeval(source: Source) -> list[RawText]:
    return [
        RawText(
            id=name,
            text=text,
            labels=[
                (label.get("category", ""), label.get("polarity", ""))
                for path in ("aspectcategories/aspectcategory", "opinions/opinion")
                for label in node.iterfind(path)
            ],
            level=level,
            left_out="marked OutOfScope" if node.get("outofscope", "").lower() == "true" else None,
            has_terms=any(
                node.find(path) is not None
                for path in ("aspectterms/aspectterm", "opinions/opinion[@target]")
            ),
        )
        for name, text, level, node in read_xml_texts(source)
    ]
