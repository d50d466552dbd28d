import { html, nothing, svg } from 'lit';
import { customElement, property, state } from 'lit/decorators.js';
import { repeat } from 'lit/directives/repeat.js';
import type { StatusSummary } from '../../contract.js';
import { webAddress } from '../common/addresses.js';
import { icon } from '../common/icons.js';
import { outLink, words } from '../common/parts.js';
import { type Content, View } from '../common/view.js';
import { layOut, type Size, type Vertex } from './layout.js';

export interface GraphNode extends Vertex, StatusSummary {
  name: string;
  href?: string;
  /** The object whose page this is. */
  current?: boolean;
}

const HEIGHT = 56;
const WIDTHS = [184, 148];
const PADDING = 40;

/** Reads from left to right, or downwards where that fits better. Nodes are HTML, so that they are links and text. */
@customElement('wl-graph')
export class Graph extends View {
  @property({ attribute: false }) accessor nodes: GraphNode[] = [];
  @property() accessor label = '';
  @state() private accessor room = Infinity;
  readonly #observer = new ResizeObserver(() => (this.room = this.clientWidth - PADDING));

  override connectedCallback(): void {
    super.connectedCallback();
    this.#observer.observe(this);
  }

  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.#observer.disconnect();
  }

  protected override render(): Content {
    const options = [false, true].flatMap((isDown) => WIDTHS.map((width) => this.#drawing(width, isDown)));
    const narrowest = options.reduce((best, one) => (one.size.x < best.size.x ? one : best));
    const { layout, size, width, point, isDown } = options.find(({ size }) => size.x <= this.room) ?? narrowest;
    const byId = new Map(this.nodes.map((node) => [node.id, node]));
    const placeOf = ({ id }: GraphNode): Size => layout.places.get(id) ?? { along: 0, across: 0 };
    const inOrder = this.nodes.toSorted(
      (a, b) => placeOf(a).along - placeOf(b).along || placeOf(a).across - placeOf(b).across,
    );
    return html`<div class="graph" role="group" aria-label=${this.label} tabindex=${size.x > this.room ? 0 : nothing}>
      <div class="canvas" .style=${`width: ${size.x}px; height: ${size.y}px`}>
        <svg aria-hidden="true" width=${size.x} height=${size.y}>
          ${layout.edges.map(({ from, points }) => {
            const path = curve(points, point) + (isDown ? 'm-4-5l4 5l4-5' : 'm-5-4l5 4l-5 4');
            return svg`<path class=${byId.get(from)?.state === 'ready' ? 'met' : ''} d=${path} />`;
          })}
        </svg>
        <ol>
          ${repeat(
            inOrder,
            ({ id }) => id,
            (node) => {
              const { x, y } = point(placeOf(node));
              const before = node.after.flatMap((id) => byId.get(id)?.name ?? []);
              const place = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${HEIGHT}px`;
              return html`<li class="node ${node.state} ${node.current ? 'current' : ''}" .style=${place}>
                ${nodeBody(node, before)}
              </li>`;
            },
          )}
        </ol>
      </div>
    </div>`;
  }

  #drawing(width: number, isDown: boolean): Drawing {
    const layout = layOut(this.nodes, isDown ? { along: HEIGHT, across: width } : { along: width, across: HEIGHT });
    const point = ({ along, across }: Size): Point => (isDown ? { x: across, y: along } : { x: along, y: across });
    return { layout, size: point(layout), width, point, isDown };
  }
}

type Point = { x: number; y: number };

interface Drawing {
  layout: ReturnType<typeof layOut>;
  size: Point;
  width: number;
  point: (place: Size) => Point;
  isDown: boolean;
}

function nodeBody({ name, href, state, phase, message }: GraphNode, before: string[]): Content {
  const inside = href ? html`<a href=${href}>${name}</a>` : html`<b>${name}</b>`;
  return html`${icon(state)}
    <div title=${message ? `${name}: ${message}` : name}>
      ${webAddress(href) ? outLink(href, name) : inside} <small>${words(phase)}</small>
      ${before.length > 0 ? html`<span class="unseen">after ${before.join(', ')}</span>` : nothing}
    </div>`;
}

function curve(points: Size[], point: Drawing['point']): string {
  const text = (...places: Size[]): string => places.map((place) => `${point(place).x} ${point(place).y}`).join(' ');
  const parts = points.map((to, index) => {
    const from = points[index - 1];
    if (!from) return `M${text(to)}`;
    const along = (from.along + to.along) / 2;
    return `C${text({ ...from, along }, { ...to, along }, to)}`;
  });
  return parts.join('');
}
