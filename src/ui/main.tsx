import { render } from "preact";
import { App } from "./app.tsx";
import "./styles/base.css";
import "./styles/shell.css";
import "./styles/parts.css";
import "./styles/preview.css";
import "./styles/modes.css";
import "./styles/prompt.css";
import "./styles/sessions.css";
import "./styles/stats.css";

render(<App />, document.body.appendChild(document.createElement("div")));
