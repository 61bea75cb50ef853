import { HANG_UP, type HangUp } from "../channel/hang-ups.ts";

export type Gauges = { sockets: number; hosts: number; ends: number; buffered: number; busUp: boolean };

/** The metrics are only counts. Nothing here names a host, a device or an address. */
export class Metrics {
  frames = 0;
  bytes = 0;
  readonly #hangUps = new Map(Object.keys(HANG_UP).map((reason) => [reason, 0]));

  hungUp(reason: HangUp): void {
    this.#hangUps.set(reason, (this.#hangUps.get(reason) ?? 0) + 1);
  }

  /** Renders the metrics in Prometheus's text format. */
  render({ sockets, hosts, ends, buffered, busUp }: Gauges): string {
    const { user, system } = process.cpuUsage();
    const hangUps = [...this.#hangUps].map(([reason, count]): Sample => [`{reason="${reason}"}`, count]);
    return [
      family("reins_relay_sockets", "Open WebSockets.", sockets),
      family("reins_relay_hosts", "Registered hosts.", hosts),
      family("reins_relay_call_ends", "Ends of calls: a device's socket, or its host's answer.", ends),
      family("reins_relay_buffered_bytes", "Bytes that wait for slow readers.", buffered),
      family("reins_relay_routing_up", "0 while Redis is away.", Number(busUp)),
      family("reins_relay_frames_total", "Frames forwarded.", this.frames),
      family("reins_relay_bytes_total", "Bytes forwarded.", this.bytes),
      family("reins_relay_hang_ups_total", "Sockets that the relay closed.", hangUps),
      family("process_resident_memory_bytes", "Resident memory.", process.memoryUsage.rss()),
      family("process_cpu_seconds_total", "Processor time.", (user + system) / 1e6),
    ].join("");
  }
}

type Sample = [labels: string, value: number];

function family(name: string, help: string, value: number | Sample[]): string {
  const samples = typeof value === "number" ? [["", value]] : value;
  const head = `# HELP ${name} ${help}\n# TYPE ${name} ${name.endsWith("_total") ? "counter" : "gauge"}\n`;
  return head + samples.map(([labels, count]) => `${name}${labels} ${count}\n`).join("");
}
