// Reads NO_PROXY: hosts, domains and address ranges, each with or without a port.
import { BlockList, isIP } from "node:net";

function isInRange(address: string, range: string): boolean {
  const [base = "", bits] = range.split("/");
  const version = isIP(base);
  if (version === 0 || version !== isIP(address)) return false;
  const [family, allBits] = version === 4 ? (["ipv4", 32] as const) : (["ipv6", 128] as const);
  const prefix = bits === undefined ? allBits : /^\d+$/.test(bits) ? Number(bits) : Infinity;
  if (prefix > allBits) return false;
  const list = new BlockList();
  list.addSubnet(base, prefix, family);
  return list.check(address, family);
}

export function isExempt({ hostname, port, protocol }: URL, noProxy: string): boolean {
  const bare = (host: string): string => host.replace(/^\[|\]$|\.$/g, "");
  const host = bare(hostname);
  const ownPort = port || (protocol === "https:" ? "443" : "80");
  return noProxy.split(/[\s,]+/).some((entry) => {
    const [, name = entry, onlyPort = ownPort] = /^(\[.*\]|[^:]*):(\d+)$/.exec(entry) ?? [];
    if (onlyPort !== ownPort) return false;
    if (name === "*") return true;
    if (isIP(host)) return isInRange(host, bare(name));
    const domain = bare(name.toLowerCase()).replace(/^\*?\./, "");
    return domain !== "" && `.${host}`.endsWith(`.${domain}`);
  });
}
