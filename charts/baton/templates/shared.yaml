{{- if .Values.shared }}
{{ .Files.Get "files/shared.yaml" }}
{{- $builtIn := dict }}
{{- range $path, $_ := .Files.Glob "files/engines/*.yaml" }}
{{- $engine := $.Files.Get $path | fromYaml }}
{{- $_ := set $builtIn $engine.metadata.name $engine }}
{{- end }}
{{- range $name := concat (keys $builtIn) (keys .Values.engines) | uniq | sortAlpha }}
{{- $given := get $.Values.engines $name | default dict }}
{{- $base := $given.from | default $name }}
{{- if not (hasKey $builtIn $base) }}
{{- fail (printf "engines.%s: %s is no built-in Engine. Set its `from` to one of: %s" $name $base (keys $builtIn | sortAlpha | join ", ")) }}
{{- end }}
{{- if and $given.from (not $given.versions) }}
{{- fail (printf "engines.%s: an Engine with `from` has only its own images. Give it `versions`" $name) }}
{{- end }}
{{- $engine := get $builtIn $base | deepCopy }}
{{- $versions := dict }}
{{- range concat ($given.from | empty | ternary $engine.spec.versions list) ($given.versions | default list) }}
{{- $_ := set $versions .version . }}
{{- end }}
{{- if and $given.defaultVersion (not (regexMatch (printf " %s[ .]" (regexQuoteMeta $given.defaultVersion)) (printf " %s " (keys $versions | join " ")))) }}
{{- fail (printf "engines.%s.defaultVersion: there is no version %s. Write one of: %s" $name $given.defaultVersion (keys $versions | sortAlpha | join ", ")) }}
{{- end }}
{{- $listed := list }}
{{- range $_, $one := $versions }}{{ $listed = append $listed $one }}{{ end }}
{{- $_ := set $engine.metadata "name" $name }}
{{- $_ := set $engine.spec "versions" $listed }}
{{- $_ := set $engine.spec "defaultVersion" ($given.defaultVersion | default ($given.from | empty | ternary $engine.spec.defaultVersion (first ($given.versions | default $listed)).version)) }}
{{- if $given.identityAnnotations }}{{ $_ := set $engine.spec "identityAnnotations" $given.identityAnnotations }}{{ end }}
{{- range $engine.spec.components }}
{{- if $given.extensions }}{{ $_ := set . "extensions" (concat (.extensions | default list) $given.extensions | uniq) }}{{ end }}
{{- end }}
---
{{ toPrettyJson $engine }}
{{- end }}
{{- end }}
