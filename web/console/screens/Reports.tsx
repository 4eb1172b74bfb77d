import { Check, X } from "lucide-preact";
import { type PlayerReport, type ReportGroup, ReportOutcome } from "../../src/gen/taheet/accounts/v1/moderation_pb";
import { Choice } from "../../src/parts/fields";
import { useKept } from "../../src/router";
import { common } from "../../src/words/common";
import { grounds } from "../../src/words/conduct";
import { moderation } from "../api/services";
import { Act } from "../parts/Act";
import { playerColumns, replayColumns, summaryColumns, tagColumn, timeColumn } from "../parts/columns";
import { Tag } from "../parts/Panel";
import { type Column, Listing } from "../parts/Table";
import { lists, operatorText } from "../words/frame";
import { reportKinds, reportOutcomes, reports } from "../words/moderation";

/** Closes what the operator has in sight. A report that came after `newest` stays open. */
function Resolve({ newest: { playerId, reportNumber } }: { newest: PlayerReport }) {
  const close = (outcome: ReportOutcome, reason: string) =>
    moderation.resolveReports({ playerId, throughReportNumber: reportNumber, outcome, reason });
  const shared = { call: moderation.resolveReports, means: reports.closeMeans() };
  return (
    <>
      <Act
        {...shared}
        icon={Check}
        label={reports.uphold()}
        send={({ reason }) => close(ReportOutcome.UPHELD, reason)}
      />
      <Act
        {...shared}
        icon={X}
        label={reports.dismiss()}
        send={({ reason }) => close(ReportOutcome.DISMISSED, reason)}
      />
    </>
  );
}

function Complaint({
  report: { kind, ground, text, claimedText, comment, roomId, reporterPresent },
}: {
  report: PlayerReport;
}) {
  return (
    <div class="lines">
      <span>
        <Tag>{reportKinds[kind]?.()}</Tag> {grounds[ground]?.()}
      </span>
      {text && <bdi class="quoted">{text}</bdi>}
      {claimedText && <small>{reports.claims({ text: claimedText })}</small>}
      {comment && <bdi class="words muted">{comment}</bdi>}
      {roomId && !reporterPresent && <small>{reports.notPresent()}</small>}
    </div>
  );
}

const complaintColumns = <Row,>(title: () => string, of: (row: Row) => PlayerReport | undefined): Column<Row>[] => [
  {
    title,
    value: (row) => grounds[of(row)?.ground ?? 0]?.(),
    cell: (row) => {
      const report = of(row);
      return report && <Complaint report={report} />;
    },
  },
  { title: reports.seen, value: (row) => of(row)?.text, cell: null },
  { title: reports.claimed, value: (row) => of(row)?.claimedText, cell: null },
  { title: reports.comment, value: (row) => of(row)?.comment, cell: null },
];

const GROUP_COLUMNS: Column<ReportGroup>[] = [
  ...summaryColumns(({ player }: ReportGroup) => player, "reports"),
  { title: reports.reporters, value: ({ reporters }) => reporters },
  { title: reports.title, value: ({ reports }) => reports },
  ...complaintColumns(reports.latest, ({ latest }: ReportGroup) => latest),
  timeColumn(reports.waitingSince, ({ firstAtMs }) => firstAtMs),
  {
    title: lists.actions,
    cell: ({ player }) => (
      <a class="button small" href={`/players/${player?.account?.playerId}?tab=reports`}>
        {lists.review()}
      </a>
    ),
  },
];

export function ReportList({ playerId }: { playerId?: string }) {
  const columns: Column<PlayerReport>[] = [
    timeColumn(lists.when, ({ reportedAtMs }) => reportedAtMs),
    ...(playerId ? [] : playerColumns(common.player, (report: PlayerReport) => report.playerId)),
    ...playerColumns(reports.reporter, ({ reporterId }: PlayerReport) => reporterId),
    ...complaintColumns(reports.complaint, (report: PlayerReport) => report),
    tagColumn(lists.state, ({ outcome }) => [reportOutcomes[outcome]?.(), outcome ? "" : "gold"]),
    { title: reports.closedBy, value: ({ resolvedBy }) => operatorText(resolvedBy) },
    ...replayColumns(({ roomId }: PlayerReport) => roomId),
  ];
  const acts = (shown: PlayerReport[]) => {
    const newest = shown.find(({ outcome }) => !outcome);
    return playerId && newest && <Resolve newest={newest} />;
  };
  return (
    <Listing
      name="reports"
      title={reports.all()}
      load={(page) => moderation.listReports({ playerId, ...page })}
      rows={({ reports }) => reports}
      columns={columns}
      empty={reports.none()}
      acts={acts}
    />
  );
}

export function Reports() {
  const [view, setView] = useKept("view", "queue");
  return (
    <>
      <div class="filters">
        <Choice
          bare
          label={lists.show()}
          value={view}
          onChange={setView}
          options={[
            ["queue", reports.queue()],
            ["all", reports.all()],
          ]}
        />
      </div>
      {view === "all" ? (
        <ReportList />
      ) : (
        <Listing
          name="report-queue"
          title={reports.queue()}
          load={moderation.listReportGroups}
          rows={({ groups }) => groups}
          columns={GROUP_COLUMNS}
          empty={reports.queueEmpty()}
        >
          <small>{reports.order()}</small>
        </Listing>
      )}
    </>
  );
}
