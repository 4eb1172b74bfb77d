import { Plus } from "lucide-preact";
import type { Announcement } from "../../src/gen/taheet/accounts/v1/announcements_pb";
import { language } from "../../src/language/language";
import { bulletin } from "../api/services";
import { Act } from "../parts/Act";
import { tagColumn, timeColumn } from "../parts/columns";
import { Paragraph, When } from "../parts/inputs";
import { type Column, Listing } from "../parts/Table";
import { lists } from "../words/frame";
import { announcements as words } from "../words/service";

const DAY_MS = 86_400_000;
const LONGEST = 300;

function Put({ known }: { known?: Announcement }) {
  return (
    <Act
      call={bulletin.putAnnouncement}
      icon={known ? undefined : Plus}
      primary={!known}
      label={known && lists.edit()}
      send={({ id, text, time, reason }) =>
        bulletin.putAnnouncement({
          announcement: {
            announcementId: known?.announcementId ?? id,
            arabic: text("arabic"),
            english: text("english"),
            startsAtMs: time("starts_at_ms"),
            endsAtMs: time("ends_at_ms"),
          },
          reason,
        })
      }
    >
      <Paragraph
        label={words.arabic()}
        name="arabic"
        lang="ar"
        dir="rtl"
        maxLength={LONGEST}
        defaultValue={known?.arabic}
      />
      <Paragraph
        label={words.english()}
        name="english"
        lang="en"
        dir="ltr"
        maxLength={LONGEST}
        defaultValue={known?.english}
      />
      <div class="fields">
        <When label={words.startsOrNow()} name="starts_at_ms" atMs={known?.startsAtMs} />
        <When required label={lists.until()} name="ends_at_ms" atMs={known?.endsAtMs ?? Date.now() + DAY_MS} />
      </div>
    </Act>
  );
}

const COLUMNS: Column<Announcement>[] = [
  { title: words.arabic, value: ({ arabic }) => arabic },
  { title: words.english, value: ({ english }) => english },
  timeColumn(lists.from, ({ startsAtMs }) => startsAtMs),
  timeColumn(lists.until, ({ endsAtMs }) => endsAtMs),
  tagColumn(lists.state, ({ startsAtMs, endsAtMs }) =>
    endsAtMs <= Date.now()
      ? [lists.over(), ""]
      : startsAtMs > Date.now()
        ? [words.scheduled(), "gold"]
        : [words.showing(), "green"],
  ),
  {
    title: lists.actions,
    cell: (known) => (
      <>
        <Put known={known} />
        <Act
          danger
          call={bulletin.removeAnnouncement}
          label={lists.remove()}
          subject={language.value === "ar" ? known.arabic : known.english}
          send={({ reason }) => bulletin.removeAnnouncement({ announcementId: known.announcementId, reason })}
        />
      </>
    ),
  },
];

export function Announcements() {
  return (
    <Listing
      name="announcements"
      title={words.toEveryone()}
      load={bulletin.listAnnouncements}
      rows={({ announcements }) => announcements}
      columns={COLUMNS}
      empty={words.none()}
      acts={() => <Put />}
    />
  );
}
