// What the operators tell everyone. A player's stream brings it; a visitor who is no player yet asks.

import { createClient } from "@connectrpc/connect";
import { computed, effect, signal } from "@preact/signals";
import { inboxes } from "../api/services";
import { playerId } from "../api/session";
import { transport } from "../api/transport";
import { minimumVersion } from "../api/version";
import { type Announcement, AnnouncementService } from "../gen/taheet/accounts/v1/announcements_pb";
import { type Maintenance, MaintenanceService } from "../gen/taheet/matchmaking/v1/maintenance_pb";
import { language } from "../language/language";
import { social, status } from "../player/store";
import { stored } from "../stored";

const DISMISSED_KEPT = 100;
const VISITOR_ASKS_MS = 60_000;

export const announcements = signal<Announcement[]>([]);
const dismissed = stored<string[]>("announcements-read", []);
const maintenanceForVisitor = signal<Maintenance | undefined>(undefined);

export const maintenance = computed(() => (playerId.value ? status.value?.maintenance : maintenanceForVisitor.value));

/** The latest that the player has neither dismissed here nor read on any device. */
export const announcement = computed(() =>
  announcements.value.find(
    ({ announcementId }) =>
      ![dismissed.value, social.value?.readAnnouncementIds].some((ids) => ids?.includes(announcementId)),
  ),
);

export const textOf = ({ arabic, english }: Announcement) => (language.value === "ar" ? arabic : english);

export function dismiss({ announcementId }: Announcement): void {
  dismissed.value = [...dismissed.peek(), announcementId].slice(-DISMISSED_KEPT);
  if (playerId.peek()) inboxes.markRead({ notificationIds: [announcementId] }).catch(() => undefined);
}

export function keepBulletin(bulletin: { announcements: Announcement[]; minimumClientVersion: string }): void {
  announcements.value = bulletin.announcements;
  minimumVersion.value = bulletin.minimumClientVersion;
}

export function informVisitor(): void {
  const asAnyone = transport();
  const ask = (signal: AbortSignal) =>
    Promise.allSettled([
      createClient(AnnouncementService, asAnyone).getAnnouncements({}, { signal }).then(keepBulletin),
      createClient(MaintenanceService, asAnyone)
        .getMaintenance({}, { signal })
        .then((answer) => {
          maintenanceForVisitor.value = answer.maintenance;
        }),
    ]);
  effect(() => {
    if (playerId.value) return;
    const left = new AbortController();
    void ask(left.signal);
    const timer = setInterval(() => document.hidden || ask(left.signal), VISITOR_ASKS_MS);
    return () => {
      clearInterval(timer);
      left.abort();
    };
  });
}
