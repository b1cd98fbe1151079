import type { VNode } from "preact";
import { plural, time } from "../format.ts";
import { Card, Empty } from "../parts/card.tsx";
import { ModeTag } from "../parts/mode-tag.tsx";
import type { Listing } from "./pages.ts";

interface Props {
  listing: Listing;
  openKey: string | undefined;
  linkFor(key: string): string;
  onMore(): void;
}

export function SessionList({ listing: { query, sessions, complete }, openKey, linkFor, onMore }: Props): VNode {
  // The store gives no order, so to sort a part of the list would pass it off as the most recent.
  const shown = complete
    ? sessions.toSorted((a, b) => (b.lastUsedAt ?? "").localeCompare(a.lastUsedAt ?? ""))
    : sessions;
  const unlisted = sessions.some(({ key }) => key === query.q) ? undefined : query.q;
  const found = plural(sessions.length, "session");
  const extent = complete ? `${found}, the last used first` : `${found} of more, in no order`;

  return (
    <Card
      title="Pinned sessions"
      class="session-list"
      aside={
        <span class="hint" role="status">
          {shown.length > 0 && extent}
        </span>
      }
    >
      {shown.length === 0 ? (
        <Nothing query={query} />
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
                  <a href={linkFor(key)} aria-current={key === openKey}>
                    {key}
                  </a>
                </th>
                <td>
                  <ModeTag mode={mode} />
                </td>
                <td>{agent ?? "–"}</td>
                <td class="number">{changes.length || "–"}</td>
                <td class="number">{lastUsedAt ? time(lastUsedAt) : "never"}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      {(!complete || unlisted) && (
        <footer>
          {!complete && (
            <button type="button" onClick={onMore}>
              Load more
            </button>
          )}
          {unlisted && <a href={linkFor(unlisted)}>Open the search as a whole key</a>}
        </footer>
      )}
    </Card>
  );
}

function Nothing({ query: { q, agent, mode } }: Pick<Listing, "query">): VNode {
  if (!q && !agent && !mode) {
    return (
      <Empty title="No sessions to show">
        The first build with a <code>sessionKey</code> pins its mode.
      </Empty>
    );
  }
  return <Empty title="No session matches">Try a shorter part of the key, or another tenant, agent or mode.</Empty>;
}
