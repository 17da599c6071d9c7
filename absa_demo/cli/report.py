"""Say what to fix, what it costs and what changed, as text, JSON or a report that can be sent."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa_demo.analysis.filters import PERIOD_CODES, ReviewFilter
from absa_demo.analysis.run import Run, finish
from absa_demo.cli.options import add_model_options, chosen_analyzer
from absa_demo.cli.output import note, print_json, printable
from absa_demo.cli.reviews import add_reading_options, open_file
from absa_demo.data.files.export import require_exportable
from absa_demo.data.reviews.rows import counted, describe_account
from absa_demo.issues.findings import Findings
from absa_demo.report import wording
from absa_demo.report.writing import REPORT_SUFFIXES
from absa_demo.schema import ANALYZED, InputError

_ISSUES_PRINTED = 8


def add_options(parser: ArgumentParser) -> None:
    add_reading_options(parser, required=True)
    add_model_options(parser)
    output = "the report (.html), the summary workbook (.xlsx), or JSON (.json)"
    parser.add_argument("--output", type=Path, help=output)
    parser.add_argument("--start", metavar="DAY", help="the first day to count, as 2024-03-25")
    parser.add_argument("--end", metavar="DAY", help="the last day to count")
    parser.add_argument("--group", action="append", default=[], help="only this; can be repeated")
    parser.add_argument("--rating", action="append", default=[], type=float, help="likewise")
    period = "to count by and to compare; default: the last 90 days against the 90 before"
    parser.add_argument("--period", choices=PERIOD_CODES, help=period)


def run(arguments: Namespace) -> None:
    chosen = ReviewFilter.of(
        arguments.start, arguments.end, arguments.group, arguments.rating, arguments.period
    )
    if arguments.output:
        require_exportable(arguments.output, arguments.file, REPORT_SUFFIXES)
    analyzer, reviews = chosen_analyzer(arguments, arguments.device), open_file(arguments)
    analysis = finish(Run(analyzer, reviews), progress=True).filtered(chosen)
    if chosen.describe() and not analysis.account[ANALYZED]:
        raise InputError(f"There are no reviews {chosen.describe()}.")
    report = analysis.as_report()
    note(describe_account(report.account), *analysis.model_notes, *report.warnings)
    if arguments.output:
        analysis.report(arguments.output)
        note(f"Wrote {arguments.output}.")
    if arguments.json:
        print_json(report.to_dict())
    elif not arguments.output:
        print(*map(printable, _lines(report.findings)), sep="\n")
        note("For a report that can be sent, add --output report.html.")


def _lines(findings: Findings) -> list[str]:
    lines = [
        f"{findings.with_complaint:,} of {counted(findings.reviews, 'review')} "
        f"({wording.percent(findings.share)}) have a complaint.",
        wording.headline(findings),
    ]
    for issue in findings.issues[:_ISSUES_PRINTED]:
        lines += ["", f"{issue.name}: {wording.line(issue, findings)}"]
        lines += [f'  "{quote.text}"' for quote in findings.quotes(issue.name, 1)]
    if compared := wording.compared(findings.comparison):
        changes = findings.comparison.changes
        lines += [
            "",
            compared,
            *(f"  {wording.subject(c)}: {wording.movement(c)}" for c in changes),
        ]
    return lines
