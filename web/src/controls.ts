/** A slider for each parameter. */
import { element, make } from "./dom";
import type { Model } from "./model";
import {
  across,
  parametersOf,
  rangeOf,
  withValue,
  written,
  type Parameter,
  type Range,
} from "./parameters";
import type { Job } from "./protocol";

export class Controls {
  private model: Model | undefined;
  /** They stay as they are while a slider moves. */
  private ranges: Range[] = [];
  private graphed = 0;

  constructor(private readonly onMove: (model: Model) => void) {}

  show(model: Model): void {
    const parameters = parametersOf(model);
    this.model = model;
    this.ranges = parameters.map((parameter) => rangeOf(parameter, model.kind));
    if (this.graphed >= parameters.length) this.graphed = 0;
    element("controls", HTMLElement).replaceChildren(
      ...parameters.map((parameter, index) =>
        this.control(parameter, index, rangeOf(parameter, model.kind)),
      ),
    );
  }

  /** Against the parameter that was moved last. */
  graph(): Job | undefined {
    const { model } = this;
    const [parameter, range] = [
      model && parametersOf(model)[this.graphed],
      this.ranges[this.graphed],
    ];
    if (!model || !parameter || !range) return undefined;
    const variants = across(range).map((value): [number, Model] => [
      Number(value),
      withValue(model, parameter, value),
    ]);
    return { job: "graph", parameter: parameter.name, variants };
  }

  private control({ name, text }: Parameter, index: number, range: Range): HTMLElement {
    const [min, max, step] = [range.least, range.most, range.step].map((bound) =>
      written(bound, range),
    );
    const slider = make("input", { type: "range", min, max, step });
    const shown = make("span", { className: "value", ariaHidden: "true" }, text || "not set");
    slider.value = text;
    slider.addEventListener("input", () => {
      const parameter = this.model && parametersOf(this.model)[index];
      if (!this.model || !parameter) return;
      shown.textContent = written(slider.valueAsNumber, range);
      this.model = withValue(this.model, parameter, shown.textContent);
      this.graphed = index;
      this.onMove(this.model);
    });
    return make("label", {}, make("span", {}, name), slider, shown);
  }
}
