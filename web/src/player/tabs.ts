// A browser allows six HTTP/1.1 connections to a host over all its tabs, so one tab holds the player's streams and
// passes on what it hears. Web Locks would choose one, but only on HTTPS, and might choose one that a phone has frozen.

import { signal } from "@preact/signals";

type Post<News> = { claimedAt: number } | { released: true } | { news: News };

/** One tab's part in that. The tab that claimed last is the holder. */
export class Tabs<News> {
  readonly holding = signal(false);
  private readonly channel: BroadcastChannel;
  private claimedAt = 0;
  private takeover: ReturnType<typeof setTimeout> | undefined;

  /** A holder that shares nothing for `patienceMs` is taken to be frozen or gone. */
  constructor(
    name: string,
    private readonly patienceMs: number,
    private readonly hear: (news: News) => void,
  ) {
    this.channel = new BroadcastChannel(name);
    this.channel.onmessage = ({ data }) => this.receive(data);
  }

  claim(): void {
    clearTimeout(this.takeover);
    // The fraction parts two tabs that claim in the same millisecond.
    this.claimedAt = Math.max(Date.now(), this.claimedAt + 1) + Math.random();
    this.post({ claimedAt: this.claimedAt });
    this.holding.value = true;
  }

  /** Gives news to every tab, this one included. */
  share(news: News): void {
    this.post({ news });
    this.hear(news);
  }

  close(): void {
    clearTimeout(this.takeover);
    if (this.holding.peek()) this.post({ released: true });
    this.holding.value = false;
    this.channel.close();
  }

  private post(post: Post<News>): void {
    this.channel.postMessage(post);
  }

  private receive(post: Post<News>): void {
    if ("news" in post) this.hear(post.news);
    if ("claimedAt" in post && post.claimedAt > this.claimedAt) {
      this.claimedAt = post.claimedAt;
      this.holding.value = false;
    }
    if (this.holding.peek()) return;
    clearTimeout(this.takeover);
    this.takeover = setTimeout(() => this.claim(), "released" in post ? 0 : this.patienceMs);
  }
}
