"""Say what to fix, what it costs and what changed, as text, JSON or a report that can be sent."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from absa_demo.cli.options import add_model_options
from absa_demo.cli.output import note, print_json, print_table, printable
from absa_demo.cli.reviews import (
    add_file_options,
    add_filter_options,
    checked_loader,
    chosen_filter,
    filtered,
    open_with_model,
    run_lean,
    write_rows,
)
from absa_demo.corpus.filters import iso_day
from absa_demo.data.files.export import require_exportable
from absa_demo.data.reviews.rows import describe_account
from absa_demo.issues.findings import Findings
from absa_demo.report import wording
from absa_demo.report.content import Report, as_records
from absa_demo.report.writing import REPORT_SUFFIXES, write_report
from absa_demo.schema import InputError

_ISSUES_PRINTED = 12


def add_options(parser: ArgumentParser) -> None:
    output = "the report (.html), the short summary (.md), the workbook (.xlsx), or JSON (.json)"
    add_file_options(parser, required=True, output=output)
    rows = "write your rows with their issues and aspects: .csv, .xlsx and so on"
    parser.add_argument("--rows", type=Path, metavar="FILE", help=rows)
    add_model_options(parser)
    sentences = "with --json, also list all that is said of each sentence, with its offsets"
    parser.add_argument("--sentences", action="store_true", help=sentences)
    parser.add_argument("--since", metavar="DAY", help="compare before and after this day")
    add_filter_options(parser)


def run(arguments: Namespace) -> None:
    chosen, since = chosen_filter(arguments), iso_day(arguments.since)
    if arguments.sentences and not arguments.json:
        raise InputError("--sentences needs --json.")
    if arguments.rows:
        require_exportable(arguments.rows, arguments.file)
    load = checked_loader(arguments, REPORT_SUFFIXES)
    reviews, analyzer = open_with_model(arguments, load, prefer_small=False)
    if since and not reviews.has("date"):
        raise InputError(
            "--since needs dates, and none was read. Give --date-column or --date-order."
        )
    analysis = filtered(run_lean(arguments, analyzer, reviews, load), chosen)
    report = analysis.as_report(since)
    notes = [describe_account(report.account), *analysis.reading.notes, *report.warnings]
    note(*dict.fromkeys(notes))
    if arguments.output:
        write_report(report, arguments.output)
        note(f"Wrote {arguments.output}.")
    if arguments.rows:
        write_rows(analysis, arguments.rows)
        note(f"Wrote {arguments.rows}.")
    if arguments.json:
        sentences = {"sentences": as_records(analysis.mentions())} if arguments.sentences else {}
        print_json(report.to_dict() | sentences)
    elif not arguments.output:
        print(printable(wording.headline(report.findings, since)))
        print(*map(printable, _issues(report.findings)), sep="\n")
        _print_changes(report)
        note("For a report that can be sent, add --output report.html.")


def _issues(findings: Findings) -> list[str]:
    if not findings.issues:
        return [f'  "{complaint.quote}"' for complaint in findings.passages(None)[0]]
    lines = []
    for issue, quotes in findings.quoted(findings.issues[:_ISSUES_PRINTED], 1):
        lines += ["", f"{issue.name}: {wording.line(issue, findings)}", f'  "{quotes[0].quote}"']
        lines += [f"  - {name}: {reviews:,}" for name, reviews in issue.parts]
    rest = [*findings.issues[_ISSUES_PRINTED:], *filter(None, [findings.other])]
    return [*lines, "", *(f"{each.name}: {wording.count(each)}." for each in rest)]


def _print_changes(report: Report) -> None:
    comparison = report.comparison
    if comparison.end:
        print("", wording.compared(comparison), sep="\n")
    changes = wording.overall_changes(report.findings, comparison)
    changes += comparison.issues if report.since else comparison.changes
    rows = [
        (
            wording.subject(change),
            wording.estimate(change, change.before, change.before_low, change.before_high),
            wording.estimate(change, change.after, change.after_low, change.after_high),
            wording.verdict(change, report.since),
        )
        for change in changes
    ]
    if rows and comparison.start:
        print_table([("", "Before", f"Since {wording.day(comparison.start)}", ""), *rows], "  ")
