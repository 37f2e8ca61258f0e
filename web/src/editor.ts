import { python } from "@codemirror/lang-python";
import {
  HighlightStyle,
  indentUnit,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";
import { basicSetup, EditorView } from "codemirror";
import type { Kind } from "./model";
import type { Refusal } from "./protocol";

const PRISM_WORDS =
  /^(dtmc|mdp|const|int|double|bool|global|formula|label|init|endinit|module|endmodule|rewards|endrewards|true|false)$/;

const prism = StreamLanguage.define({
  token(stream) {
    if (stream.match(/^\/\/.*/)) return "comment";
    if (stream.match(/^"[^"]*"/)) return "string";
    if (stream.match(/^\d+(\.\d+)?/)) return "number";
    if (stream.match(/^\w+/)) return PRISM_WORDS.test(stream.current()) ? "keyword" : null;
    stream.next();
    return null;
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--first)", fontWeight: "600" },
  { tag: [tags.number, tags.bool, tags.string], color: "var(--second)" },
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
]);

const LANGUAGES: Partial<Record<Kind, Extension>> = { python: python(), prism };

export class Editor {
  private readonly view: EditorView;

  constructor(
    parent: HTMLElement,
    private readonly onEdit: (source: string) => void,
  ) {
    this.view = new EditorView({ parent });
  }

  /** Another model, with a history of its own. */
  load(source: string, kind: Kind): void {
    const extensions = [
      basicSetup,
      lintGutter(),
      indentUnit.of("    "),
      syntaxHighlighting(colours),
      LANGUAGES[kind] ?? [],
      EditorView.contentAttributes.of({ "aria-labelledby": "source-label" }),
      EditorView.updateListener.of(({ docChanged, state }) => {
        if (docChanged) this.onEdit(state.doc.toString());
      }),
    ];
    this.view.setState(EditorState.create({ doc: source, extensions }));
  }

  /** Changes only what differs, so that the cursor and the scroll stay. */
  rewrite(source: string): void {
    const old = this.view.state.doc.toString();
    if (old === source) return;
    let [from, kept] = [0, 0];
    const shared = Math.min(old.length, source.length);
    while (from < shared && old[from] === source[from]) from++;
    while (from + kept < shared && old.at(-1 - kept) === source.at(-1 - kept)) kept++;
    const insert = source.slice(from, source.length - kept);
    this.view.dispatch({ changes: { from, to: old.length - kept, insert } });
  }

  mark(refusal?: Refusal): void {
    const { state } = this.view;
    const marks = [refusal?.place ?? []].flat().map(({ line, columns = [0, Infinity] }) => {
      const { from, length } = state.doc.line(Math.max(1, Math.min(line, state.doc.lines)));
      const [start, end] = [Math.min(columns[0], length), Math.min(columns[1], length)];
      return {
        from: from + start,
        to: from + end,
        severity: "error" as const,
        message: refusal?.message ?? "",
      };
    });
    this.view.dispatch(setDiagnostics(state, marks));
  }

  goTo(line: number): void {
    const { doc } = this.view.state;
    this.view.dispatch({
      selection: { anchor: doc.line(Math.min(line, doc.lines)).from },
      scrollIntoView: true,
    });
    this.view.focus();
  }
}
