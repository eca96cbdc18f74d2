/** A small plan in each tool's layout, by path. */

export const SPEC_KIT = {
  'specs/001-lamp/spec.md': `# Feature Specification: Desk lamp

Light for late work.

## User Scenarios & Testing *(mandatory)*

### User Story 1 - Switch it on (Priority: P1)

**Acceptance Scenarios**:

1. **Given** it is dark, **When** I press, **Then** it
   shines
2. **Given** it shines, **When** I press, **Then** it is dark

### Edge Cases

- What if the bulb is out?

## Requirements

<!-- - **FR-000**: An example -->

- **FR-001**: It MUST have one button
  - on the base
- **FR-002** (new)：It MUST dim
- ~~**FR-003**: It MUST sing~~
- HL7: no requirement

| Id | Story |
| --- | --- |
| FR-001 | US1 |

## Success Criteria

- **SC-001**: Nine in ten buyers keep it

## Out of Scope

- FR-009: Colours
`,
  'specs/001-lamp/tasks.md': `# Tasks: Desk lamp

- [P] means parallel

## Phase 1: Base

- [X] T001 Cast the base (FR-001)
- [ ] T002 [P] [US1] Wire the button (depends on T001)

## Checklist

- [ ] All tasks name a file
`,
};

export const KIRO = {
  '.kiro/specs/lamp/requirements.md': `# Requirements Document

## Introduction

Light for late work.

## Requirements

### Requirement 1: Base

**User Story:** As a reader, I want it to stand.

#### Acceptance Criteria

1. THE lamp SHALL have a base

### Requirement 2

#### Acceptance Criteria

1. WHEN pressed THEN it SHALL shine
2. WHEN held THEN it SHALL dim:
   - slowly
3. THE lamp SHALL have a label

## Non-Goals

- Colours
`,
  '.kiro/specs/lamp/design.md': '# Design\n\nThe wire is blue.\n',
  '.kiro/specs/lamp/tasks.md': `# Implementation Plan

- [x] 1. Cast the base
  - _Requirements: 1_

- [-] 2. Wire it
- [x] 2.1 Buy wire
- [ ]* 2.2 Solder the joint
  - _Requirements: 2.1-2.2_

- [ ] 3. Sweep up
`,
};

export const OPENSPEC = {
  'openspec/changes/add-lamp/proposal.md': '# Change: Add a lamp\n\n## Why\nIt is dark.\n\n## What Changes\n- Light\n',
  'openspec/changes/add-lamp/design.md': '## Goals / Non-Goals\n\n**Goals:**\n- Light\n\n**Non-Goals:**\n- Colours\n',
  'openspec/changes/add-lamp/tasks.md': '## 1. Lamp\n- [x] 1.1 Cast the base\n- [ ] 1.2 Wire it\n',
  'openspec/changes/add-lamp/specs/lamp/spec.md': `## ADDED Requirements

### Requirement: Light
It SHALL shine.

#### Scenario: Pressed
- **WHEN** I press
- **THEN** it shines

## REMOVED Requirements

### Requirement: Candle
**Reason**: Fire
`,
  'openspec/changes/archive/old/proposal.md': '# Old\n',
  'openspec/specs/desk/spec.md': '### Requirement: Desk\n',
};

export const TASK_MASTER = {
  '.taskmaster/state.json': { currentTag: 'lamp' },
  '.taskmaster/tasks/tasks.json': {
    master: { tasks: [{ id: 1, title: 'Desk', status: 'pending' }] },
    lamp: {
      tasks: [
        { id: 1, title: 'Base', description: 'Cast it.', testStrategy: 'It stands.', status: 'done' },
        { id: 2, title: 'Wire', dependencies: [1], subtasks: [{ id: 1, title: 'Buy wire', status: 'done' }] },
        { id: 3, title: 'Song', testStrategy: 'It sings.', status: 'deferred' },
      ],
    },
  },
};

export const RALPH = {
  'scripts/ralph/prd.json': {
    description: 'A desk lamp',
    userStories: [
      { id: 'US-002', title: 'Wire', acceptanceCriteria: ['It shines', 'It builds'], priority: 2, passes: false },
      { id: 'US-001', title: 'Base', acceptanceCriteria: ['It builds'], priority: 1, passes: true },
    ],
  },
};

export const PRD = {
  'tasks/prd-lamp.md': `# PRD: Desk lamp

## Rivals

| Name | Price |
| --- | --- |
| Candle | 1 |

### US-001: Switch it on

**Acceptance Criteria:**
- [ ] It shines

## Functional Requirements

- FR-1: It has one button
- FR-1a: The button is round

## Non-Goals

- Colours
`,
};
