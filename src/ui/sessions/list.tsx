import type { VNode } from "preact";
import { count, plural, time } from "../format.ts";
import { Card, Empty } from "../parts/card.tsx";
import { ModeTag } from "../parts/mode-tag.tsx";
import type { Listing } from "./pages.ts";

interface Props {
  listing: Listing;
  search: string;
  openKey: string | undefined;
  linkFor(key: string): string;
  onMore(): void;
}

export function SessionList({ listing: { sessions, complete }, search, openKey, linkFor, onMore }: Props): VNode {
  const shown = sessions
    .filter(({ key }) => key.toLowerCase().includes(search.toLowerCase()))
    .sort((a, b) => b.lastUsedAt.localeCompare(a.lastUsedAt));
  const loaded = `${complete ? "" : "the first "}${plural(sessions.length, "session")}`;

  return (
    <Card
      title="Pinned sessions"
      class="session-list"
      aside={<span class="hint">Showing {search ? `${count(shown.length)} of ${loaded}` : loaded}</span>}
    >
      {shown.length === 0 ? (
        <Empty title="No sessions to show">
          The first build with a <code>sessionKey</code> pins its mode. A whole key opens even if it is not listed.
        </Empty>
      ) : (
        <table>
          <thead>
            <tr>
              <th scope="col">Key</th>
              <th scope="col">Mode</th>
              <th scope="col">Agent</th>
              <th scope="col" class="number">
                Changes
              </th>
              <th scope="col" class="number">
                Last used
              </th>
            </tr>
          </thead>
          <tbody>
            {shown.map(({ key, mode, agent, changes, lastUsedAt }) => (
              <tr key={key}>
                <th scope="row">
                  <a href={linkFor(key)} title={key} aria-current={key === openKey}>
                    {key}
                  </a>
                </th>
                <td>
                  <ModeTag mode={mode} />
                </td>
                <td>{agent ?? "–"}</td>
                <td class="number">{changes.length || "–"}</td>
                <td class="number">{time(lastUsedAt)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {!complete && (
        <footer>
          <button type="button" onClick={onMore}>
            Load more
          </button>
        </footer>
      )}
    </Card>
  );
}
