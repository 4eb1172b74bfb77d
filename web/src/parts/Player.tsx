import { Bot, User } from "lucide-preact";
import { Name } from "../table/Name";
import { type Company, nameOf, type Sitter } from "../table/narration";
import { common } from "../words/common";

export function Avatar({ sitter }: { sitter: Sitter | undefined }) {
  if (sitter?.bot) {
    return (
      <span class="avatar bot" aria-hidden="true">
        <Bot />
      </span>
    );
  }
  const hue = Number.parseInt(sitter?.playerId.slice(0, 4) || "0", 16) % 360;
  const initial = sitter?.displayName.match(/[\p{L}\p{N}]/u)?.[0]?.toUpperCase();
  return (
    <span class="avatar" style={{ "--hue": hue }} aria-hidden="true">
      {initial ?? <User />}
    </span>
  );
}

/** A seat's face and name on one line, marked if it is a bot or the viewer. */
export function Player({ company, seat }: { company: Company; seat: number }) {
  const sitter = company.seats[seat];
  return (
    <span class="player">
      <Avatar sitter={sitter} />
      <Name text={nameOf(company, seat)} />
      {sitter?.bot ? <span class="tag">{common.bot()}</span> : null}
      {seat === company.me && <span class="tag gold">{common.you()}</span>}
    </span>
  );
}
