// Whom or what a player can report from a screen, and which of them the dialog is open for.

import { signal } from "@preact/signals";
import { playerId } from "../api/session";
import type { Lounge } from "../gen/taheet/matchmaking/v1/lounge_pb";
import { path } from "../router";
import { type Company, nameOf } from "../table/narration";

export interface Person {
  playerId: string;
  /** As the screen shows it, with the number that tells it from a namesake. */
  name: string;
  /** As the server gave it. */
  seenText: string;
  roomId?: string;
}

export interface LoungeTitle {
  loungeId: string;
  loungeCode: string;
  seenText: string;
}

export type Subject = Person | LoungeTitle;

export const isPerson = (subject: Subject) => "playerId" in subject;

/** It is kept outside the screen, so that a report being written outlasts the end of the match behind it. */
export const subjectsInDialog = signal<Subject[]>([]);

export function showSubjects(subjects: Subject[]): void {
  subjectsInDialog.value = subjects;
}

path.subscribe(() => showSubjects([]));

/** The person in a seat, unless it is a bot's or the player's own. */
export function personAt(company: Company, seat: number, roomId?: string): Person[] {
  const { playerId: id, bot, displayName = "" } = company.seats[seat] ?? {};
  if (!id || bot || id === playerId.value) return [];
  return [{ playerId: id, name: nameOf(company, seat), seenText: displayName, roomId }];
}

export const peopleIn = (company: Company, roomId?: string) =>
  company.seats.flatMap((_, seat) => personAt(company, seat, roomId));

export function titleOf(lounge: Lounge | undefined): LoungeTitle[] {
  if (!lounge?.settings?.name || lounge.hostId === playerId.value) return [];
  return [{ loungeId: lounge.loungeId, loungeCode: lounge.code, seenText: lounge.settings.name }];
}
