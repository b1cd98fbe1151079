import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Address, linkTo, useAddress, VIEWS, type View } from "./address.ts";
import { BASE_URL, type Connection, useConnection } from "./connection.ts";
import { Failure, Notice } from "./parts/notice.tsx";
import { PreviewView } from "./preview/view.tsx";
import { SessionsView } from "./sessions/view.tsx";
import { StatsView } from "./stats/view.tsx";
import { TokenForm } from "./token-form.tsx";

const TITLES: Record<View, string> = { preview: "Preview", sessions: "Sessions", stats: "Stats" };

export function App(): VNode {
  const address = useAddress();
  const connection = useConnection();
  const { access, error, hasToken, setToken } = connection;
  const catalog = access?.level === "full" ? access.catalog : undefined;
  const view = address.view ?? (access?.level === "read" ? "stats" : "preview");

  // Each tab leads back to where its view was left.
  const left = useRef(new Map<View, URLSearchParams>()).current.set(view, address.params);
  useEffect(() => {
    document.title = `${TITLES[view]} · promptgate`;
  }, [view]);

  return (
    <>
      <header class="top">
        <span class="brand">
          <img src="icon.svg" alt="" width={22} height={22} />
          promptgate
        </span>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={linkTo(name, left.get(name))} aria-current={name === view ? "page" : undefined}>
              {TITLES[name]}
            </a>
          ))}
        </nav>
        <div class="about">
          {catalog && (
            <span class="revision">
              revision <code>{catalog.revision}</code>
            </span>
          )}
          {access?.level === "read" && <span class="tag">read only</span>}
          <a href={`${BASE_URL}docs/`}>API</a>
          {hasToken && access?.level !== "locked" && (
            <button type="button" onClick={() => setToken(undefined)}>
              Forget token
            </button>
          )}
        </div>
      </header>
      <main>
        <h1 class="unseen">{TITLES[view]}</h1>
        {error && <Failure title="The service did not answer. Trying again." error={error} />}
        {catalog?.lastError && (
          <Notice
            tone="bad"
            title={`These files did not load. Revision ${catalog.revision} is served without their edits.`}
          >
            <pre>{catalog.lastError}</pre>
          </Notice>
        )}
        <Content view={view} address={address} connection={connection} />
      </main>
    </>
  );
}

function Content(props: { view: View; address: Address; connection: Connection }): VNode | null {
  const { view, address } = props;
  const { client, access, hasToken, setToken } = props.connection;
  if (!access) return null;
  if (access.level === "locked") return <TokenForm why={hasToken ? "refused" : "missing"} onToken={setToken} />;
  if (view === "stats") return <StatsView client={client} address={address} />;
  if (view === "sessions") return <SessionsView client={client} address={address} mayEdit={access.level === "full"} />;
  if (access.level === "read") return <TokenForm why="read-only" onToken={setToken} />;
  return <PreviewView client={client} address={address} catalog={access.catalog} hasToken={hasToken} />;
}
