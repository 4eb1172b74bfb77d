apiVersion: v2
name: taheet
description: The online home of TAHEET, a card game for 2 to 13 players
type: application
version: 0.2.0
appVersion: "0.2.0"
kubeVersion: ">=1.30.0-0"
keywords: [game, cards, grpc-web]
